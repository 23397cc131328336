// Draws the table of samples, and sends each change to the store "design". See sample_table.py.

(function () {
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
    const options = [["", "–"], ...entries].map(([its, text]) => new Option(text, its));
    const select = labelled(element("select", {}, ...options), label);
    return Object.assign(select, { value, onchange: () => choose(select.value) });
  }

  function draw(samples, stored) {
    const place = document.getElementById("sample-table");
    // A table that is in use is left alone, so that nothing moves under the pointer.
    if (!place || place.dataset.samples === JSON.stringify(samples)) return;
    place.dataset.samples = JSON.stringify(samples);

    const groups = stored.groups.map(([name, members]) => ({ name, members: new Set(members) }));
    const [pairs, batches] = [stored.pairs, stored.batches].map((of) => new Map(Object.entries(of)));
    const numbers = samples.slice(0, Math.ceil(samples.length / 2)).map((_, k) => `${k + 1}`);
    const [names, rows] = [element("div", { className: "group-names" }), element("tbody")];

    function send() {
      const data = {
        groups: groups.map(({ name, members }) => [name, samples.filter((s) => members.has(s))]),
        pairs: Object.fromEntries(pairs),
        batches: Object.fromEntries(batches),
      };
      window.dash_clientside.set_props("design", { data });
    }

    function groupMenu(sample) {
      const entries = groups.map(({ name }, k) => [k, name]);
      const chosen = groups.findIndex(({ members }) => members.has(sample));
      return menu(`Group of ${sample}`, entries, chosen < 0 ? "" : chosen, (value) => {
        for (const { members } of groups) members.delete(sample);
        groups[value]?.members.add(sample);
        send();
      });
    }

    function numberMenu(what, assigned, sample) {
      const entries = numbers.map((number) => [number, number]);
      return menu(`${what} of ${sample}`, entries, assigned.get(sample) ?? "", (value) => {
        if (value) assigned.set(sample, value);
        else assigned.delete(sample);
        send();
      });
    }

    function row(sample) {
      const menus = [
        groupMenu(sample),
        numberMenu("Pair", pairs, sample),
        numberMenu("Batch", batches, sample),
      ];
      const cells = menus.map((one) => element("td", {}, one));
      return element("tr", {}, element("th", { scope: "row" }, sample), ...cells);
    }

    function nameBox(group, k) {
      const box = element("input", { type: "text", value: group.name });
      box.onchange = () => {
        group.name = box.value;
        for (const { cells } of rows.rows) cells[1].firstChild.options[k + 1].text = box.value;
        send();
      };
      return labelled(box, `Name of group ${k + 1}`);
    }

    function fill() {
      names.replaceChildren(...groups.map(nameBox), add);
      rows.replaceChildren(...samples.map(row));
    }

    const add = element("button", { className: "link" }, "Add a group");
    add.onclick = () => {
      groups.push({ name: `group ${groups.length + 1}`, members: new Set() });
      fill();
    };
    const headings = ["Sample", "Group", "Pair", "Batch"].map((text) => element("th", {}, text));
    const head = element("thead", {}, element("tr", {}, ...headings));
    place.replaceChildren(names, element("table", {}, head, rows));
    fill();
  }

  window.dash_clientside = Object.assign(window.dash_clientside ?? {}, { samples: { draw } });
})();
