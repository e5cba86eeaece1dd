const search = document.querySelector("#search");
const boxes = [...document.querySelectorAll("nav input[type=checkbox]")];

function filter() {
  const wanted = boxes.filter((box) => box.checked).map((box) => box.value);
  const words = search.value.toLowerCase();
  for (const item of document.querySelectorAll("[data-test]")) {
    const named = item.dataset.test.toLowerCase().includes(words);
    item.hidden = !named || !item.dataset.verdicts.split(" ").some((v) => wanted.includes(v));
  }
}

function openTarget() {
  const target = document.getElementById(location.hash.slice(1));
  if (target) {
    target.hidden = false;
    target.open = true;
  }
}

document.querySelector("nav").addEventListener("input", filter);
addEventListener("hashchange", openTarget);
openTarget();
