// Under --serve: reloads the page after a build, or shows why the build failed.

const RETRY_MS = 1000;
const banner = /** @type {HTMLElement} */ (document.getElementById("build-problem"));

async function listen() {
  for (let heard = "nothing"; ;) {
    try {
      const answer = await fetch(`${banner.dataset.address}?after=${heard}`);
      const { build, news, problem } = await answer.json();
      if (build !== banner.dataset.build) return location.reload();
      heard = news;
      banner.textContent = problem;
      banner.hidden = !problem;
    } catch {
      await new Promise((done) => setTimeout(done, RETRY_MS));
    }
  }
}

void listen();
