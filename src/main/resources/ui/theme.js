// A classic script, so that a chosen theme is in place before the first paint.
document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "system";

addEventListener("DOMContentLoaded", () => {
  const themes = ["system", "light", "dark"];
  const { dataset } = document.documentElement;
  const button = /** @type {HTMLElement} */ (document.getElementById("theme"));
  button.textContent = `Theme: ${dataset.theme}`;
  button.onclick = () => {
    dataset.theme = themes[(themes.indexOf(dataset.theme ?? "") + 1) % themes.length];
    localStorage.setItem("theme", dataset.theme);
    button.textContent = `Theme: ${dataset.theme}`;
  };
});
