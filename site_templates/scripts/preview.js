// Under --serve: reloads the page at the same place after a build, or shows why the build failed.

const PLACE = "jaxboundary-place";
const RETRY_MS = 1000;
const banner = /** @type {HTMLElement} */ (document.getElementById("build-problem"));

/** The reader's place is kept from the top of a section, since the text above it may have grown. */
function reloadInPlace() {
  const sections = [...document.querySelectorAll("main > section")];
  const section = sections.findLast((own) => own.getBoundingClientRect().top <= 1);
  const offset = section ? -section.getBoundingClientRect().top : scrollY;
  sessionStorage.setItem(PLACE, JSON.stringify({ id: section?.id ?? "", offset }));
  location.reload();
}

async function returnToPlace() {
  const place = JSON.parse(sessionStorage.getItem(PLACE) ?? "null");
  sessionStorage.removeItem(PLACE);
  if (!place) return;
  if (document.readyState !== "complete") {
    await new Promise((done) => addEventListener("load", done));
  }
  await document.fonts.ready;
  const top = document.getElementById(place.id)?.getBoundingClientRect().top ?? -scrollY;
  scrollBy({ top: top + place.offset, behavior: "instant" });
}

async function listen() {
  for (let heard = "nothing"; ;) {
    try {
      const answer = await fetch(`${banner.dataset.address}?after=${heard}`);
      const { build, news, problem } = await answer.json();
      if (build !== banner.dataset.build) return reloadInPlace();
      heard = news;
      banner.textContent = problem;
      banner.hidden = !problem;
    } catch {
      await new Promise((done) => setTimeout(done, RETRY_MS));
    }
  }
}

void returnToPlace();
void listen();
