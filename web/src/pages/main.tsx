import "../ui/styles/theme.css";
import { render } from "preact";
import { App } from "../app/App";
import { startEngine } from "../engine/scheduler";
import { applyBackendSettings } from "../navigation/backend";

applyBackendSettings();
startEngine();
render(<App />, document.getElementById("app") as HTMLElement);
