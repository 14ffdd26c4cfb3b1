import "@tensorflow/tfjs-backend-cpu";
import { setBackend } from "@tensorflow/tfjs-core";

export const start = (): Promise<boolean> => setBackend("cpu");
