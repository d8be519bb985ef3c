// Numbers a manifest's lines, and puts each of the dry run's faults beside its line.
export function edit(text) {
  const lines = document.getElementById("lines");
  const check = document.getElementById("check");
  let deploying = false;

  function numberLines() {
    const count = text.value.split("\n").length;
    text.rows = Math.max(count + 1, 16);
    while (lines.children.length < count) lines.append(document.createElement("div"));
    while (lines.children.length > count) lines.lastChild.remove();
  }

  function placeFaults() {
    lines.querySelectorAll(".faulty").forEach((line) => line.classList.remove("faulty"));
    const faults = check.querySelectorAll("[data-line]");
    text.setAttribute("aria-invalid", faults.length > 0);
    for (const fault of faults) {
      const line = lines.children[fault.dataset.line - 1];
      if (!line) continue;
      line.classList.add("faulty");
      // Below the fault before it, where the two would overlap.
      const gap = line.getBoundingClientRect().top - fault.getBoundingClientRect().top;
      fault.style.setProperty("--gap", `${Math.max(0, gap - 4)}px`);
    }
  }

  numberLines();
  text.addEventListener("input", numberLines);
  check.addEventListener("htmx:afterSwap", ({ detail }) => {
    deploying = false;
    placeFaults();
    check.querySelector("dialog")?.showModal();
    if (detail.requestConfig.elt === text.form) check.querySelector("[data-line]")?.scrollIntoView({ block: "center" });
  });
  // A check that was still to come would take the question away again.
  text.addEventListener("htmx:beforeRequest", (event) => check.querySelector("dialog[open]") && event.preventDefault());
  text.form.addEventListener("submit", ({ submitter }) => (deploying = submitter?.value === "apply"));
  addEventListener("beforeunload", (event) => !deploying && text.value !== text.defaultValue && event.preventDefault());
}
