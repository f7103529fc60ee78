import { h, setChildren } from "../evidence/dom.js";
import { get } from "./api.js";
import { capitalize, closeDialogs, showToast } from "./dialog.js";
import { handleFileDrop } from "./files.js";
import { resetUploadForm, createHomeView, renderPage } from "./home.js";
import { watchMatch } from "./progress.js";
import { createReviewView } from "./review-view.js";

const renderAlert = (message) => h("p.notice.failure", { role: "alert" }, message);
/** A click that follows another within this time is the second half of a double click. */
const DOUBLE_CLICK_MS = 300;
let navigation = new AbortController();
let lastClickTime = -Infinity;

async function createView(id, showView, signal) {
  if (!id) return createHomeView(signal);
  try {
    const { failure } = await watchMatch(id, showView, signal);
    const review = await get(`/${id}`);
    if (signal.aborted) return null;
    resetUploadForm();
    showToast(null);
    return createReviewView(id, { ...review, failure }, { signal, reload: renderRoute });
  } catch (error) {
    // These statuses mean that there is no review to show. Any other error can be retried.
    if (signal.aborted || ![400, 404, 409].includes(error.status)) throw error;
    history.replaceState(null, "", location.pathname);
    return createHomeView(signal, renderAlert(error.message), error.message);
  }
}

/** Renders the review whose id is the URL fragment, or the home page if the fragment is empty. */
async function renderRoute() {
  navigation.abort();
  closeDialogs();
  navigation = new AbortController();
  const { signal } = navigation;
  const showView = (view) => signal.aborted || setChildren(document.getElementById("view"), view);
  document.title = "RobINT";
  try {
    showView(await createView(encodeURIComponent(location.hash.slice(1)), showView, signal));
  } catch (error) {
    const retryButton = h(
      "button",
      { onclick: renderRoute },
      error.status === 401 ? "Give the token" : "Try again",
    );
    showView(renderPage(renderAlert(capitalize(error.message)), h("p", {}, retryButton)));
  }
}

/** Cancels the second click of a double click, which would act on the pair that the first one displayed. */
function ignoreRepeatedActivation(event) {
  const isDoubleClick = event.detail > 1 && event.timeStamp - lastClickTime < DOUBLE_CLICK_MS;
  if (event.type === "click") lastClickTime = event.timeStamp;
  const isRepeated = isDoubleClick || (event.repeat && event.key === "Enter");
  if (!isRepeated || !event.target.closest("button, dialog")) return;
  event.preventDefault();
  event.stopPropagation();
}

addEventListener("hashchange", renderRoute);
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  showToast(event.reason.message, true);
});
for (const name of ["click", "keydown"]) addEventListener(name, ignoreRepeatedActivation, { capture: true });
// A dropped file would otherwise replace the page.
for (const name of ["dragover", "drop"]) addEventListener(name, (event) => event.preventDefault());
addEventListener("drop", handleFileDrop);
renderRoute();
