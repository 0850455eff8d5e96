// The Pause button, and the waiting that it causes.
import { button } from "../controls.js";

export class Brake {
  element = button("Pause", () => this.set(!this.isOn));
  isOn = false;
  #onRelease = () => {};

  set(isOn) {
    this.isOn = isOn;
    this.element.textContent = isOn ? "Go on" : "Pause";
    if (!isOn) this.#onRelease();
  }

  async released(signal) {
    if (this.isOn) {
      await new Promise((resolve) => {
        this.#onRelease = resolve;
      });
    }
    signal.throwIfAborted();
  }
}
