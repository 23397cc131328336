// For the keyboard and screen readers: names for Dash's controls, focus on a new screen, and menus.

(function () {
  let screen = null;
  let pasteBox = null; // a redrawn one that has text is unfolded again

  new MutationObserver(() => {
    for (const control of document.querySelectorAll(
      "fieldset :is(.dash-dropdown, textarea, input[type=text]):not([aria-label])",
    )) {
      control.setAttribute(
        "aria-label",
        control.closest("fieldset").querySelector("legend").textContent,
      );
      const value = control.querySelector(".dash-dropdown-value");
      if (value) control.setAttribute("aria-describedby", value.id);
      control.removeAttribute("aria-labelledby");
    }
    const pasted = document.getElementById("pasted");
    if (pasted?.value && pasted !== pasteBox) pasted.closest("details").open = true;
    pasteBox = pasted;
    const main = document.querySelector("main");
    if (!main || main.id === screen) return;
    if (screen) Object.assign(main, { tabIndex: -1 }).focus();
    if (screen) window.scrollTo(0, 0);
    document.querySelector("#asking:not(:empty)")?.scrollIntoView(); // why the run just failed
    screen = main.id;
  }).observe(document.body, { childList: true, subtree: true });

  function closeMenus(but) {
    for (const menu of document.querySelectorAll(".menu[open]")) {
      if (menu === but) continue;
      if (menu.contains(document.activeElement)) menu.querySelector("summary").focus();
      menu.open = false;
    }
  }
  document.addEventListener("click", ({ target }) =>
    closeMenus(target.closest("summary, #chooser")?.closest(".menu")),
  );
  document.addEventListener("keydown", ({ key }) => key === "Escape" && closeMenus());
  window.addEventListener("blur", () => closeMenus()); // as by a click in the viewer
})();
