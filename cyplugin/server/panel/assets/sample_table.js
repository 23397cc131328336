// Draws the table of samples, and sends each change to the store "design". See sample_table.py.

(function () {
  // The levels that a second factor starts with, each with no samples.
  const GENOTYPES = Object.entries({ wt: [], mutant: [] });

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }

  function labelled(control, label) {
    control.setAttribute("aria-label", label);
    return control;
  }

  // A menu of [value, text] entries, below an empty one.
  function menu(label, entries, value, choose) {
    const options = [["", "–"], ...entries].map(([key, text]) => new Option(text, key));
    const select = labelled(element("select", {}, ...options), label);
    return Object.assign(select, { value, onchange: () => choose(select.value) });
  }

  function draw(samples, stored) {
    const place = document.getElementById("sample-table");
    // A table that is in use is left alone, so that nothing moves under the pointer.
    if (!place || place.dataset.samples === JSON.stringify(samples)) return;
    place.dataset.samples = JSON.stringify(samples);

    const levelsOf = (list) => list.map(([name, members]) => ({ name, members: new Set(members) }));
    const [groups, second] = [stored.groups, stored.second].map(levelsOf);
    const [pairs, batches, animals] = [stored.pairs, stored.batches, stored.animals].map(
      (assigned) => new Map(Object.entries(assigned)),
    );
    let hasAnimals = animals.size > 0;

    function send() {
      const listed = (levels) =>
        levels.map(({ name, members }) => [name, samples.filter((sample) => members.has(sample))]);
      const data = {
        groups: listed(groups),
        second: listed(second),
        pairs: Object.fromEntries(pairs),
        batches: Object.fromEntries(batches),
        animals: Object.fromEntries(animals),
      };
      window.dash_clientside.set_props("design", { data });
    }

    function levelMenu(what, levels, sample) {
      const entries = levels.map(({ name }, k) => [k, name]);
      const chosen = levels.findIndex(({ members }) => members.has(sample));
      return menu(`${what} of ${sample}`, entries, chosen < 0 ? "" : chosen, (value) => {
        for (const { members } of levels) members.delete(sample);
        levels[value]?.members.add(sample);
        send();
      });
    }

    function numberMenu(what, assigned, sample) {
      const count = assigned === animals ? samples.length : Math.ceil(samples.length / 2);
      const entries = Array.from({ length: count }, (_, k) => [`${k + 1}`, `${k + 1}`]);
      return menu(`${what} of ${sample}`, entries, assigned.get(sample) ?? "", (value) => {
        if (value) assigned.set(sample, value);
        else assigned.delete(sample);
        send();
      });
    }

    // A button that changes the table's columns or levels.
    function link(text, change) {
      function onclick() {
        change();
        fill();
      }
      return element("button", { className: "link", onclick }, text);
    }

    // The boxes that name a factor's levels, whose menus are in that `column` of the table.
    function nameBoxes(what, levels, column) {
      const boxes = levels.map((level, k) => {
        const box = element("input", { type: "text", value: level.name });
        box.onchange = () => {
          level.name = box.value;
          for (const { cells } of place.querySelector("tbody").rows) {
            cells[column].firstChild.options[k + 1].text = box.value;
          }
          send();
        };
        return labelled(box, `Name of ${what} ${k + 1}`);
      });
      const add = link(`Add a ${what}`, () =>
        levels.push({ name: `${what} ${levels.length + 1}`, members: new Set() }),
      );
      return element("div", { className: "group-names" }, ...boxes, add);
    }

    function fill() {
      const factors = [["Group", groups]];
      const numbered = Object.entries({ Pair: pairs, Batch: batches });
      const [names, offers] = [[nameBoxes("group", groups, 1)], []];
      if (second.length) {
        factors.push(["Factor 2", second]);
        names.push(nameBoxes("level", second, 2));
      } else {
        offers.push(link("Cross with a second factor", () => second.push(...levelsOf(GENOTYPES))));
      }
      if (hasAnimals) numbered.push(["Animal", animals]);
      else offers.push(link("Pool technical replicates", () => (hasAnimals = true)));

      const rows = samples.map((sample) => {
        const cells = [
          ...factors.map(([what, levels]) => levelMenu(what, levels, sample)),
          ...numbered.map(([what, assigned]) => numberMenu(what, assigned, sample)),
        ].map((one) => element("td", {}, one));
        return element("tr", {}, element("th", { scope: "row" }, sample), ...cells);
      });
      const headings = [["Sample"], ...factors, ...numbered].map(([it]) => element("th", {}, it));
      const head = element("thead", {}, element("tr", {}, ...headings));
      const table = element("table", {}, head, element("tbody", {}, ...rows));
      place.style.setProperty("--factors", factors.length);
      place.style.setProperty("--numbered", numbered.length);
      place.replaceChildren(...names, table, ...offers);
    }

    fill();
  }

  window.dash_clientside = Object.assign(window.dash_clientside ?? {}, { samples: { draw } });
})();
