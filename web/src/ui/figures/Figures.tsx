import { useEffect, useRef, useState } from "preact/hooks";
import { theme } from "../theme";
import type { Figure, Scene } from "./figure";
import "./figures.css";

interface Props {
  label: string;
  figures: Figure[];
  onReady?: () => void;
}

/** Draw tfjs-vis figures in a frame, since they need `eval` and inline styles that the page forbids. */
export function Figures({ label, figures, onReady }: Props) {
  const frame = useRef<HTMLIFrameElement>(null);
  const [isLoaded, setLoaded] = useState(false);
  const scene: Scene = { figures, theme: theme.value };
  useEffect(() => {
    if (isLoaded) frame.current?.contentWindow?.postMessage(scene, location.origin);
  });
  return (
    <iframe
      ref={frame}
      class={`figures ${isLoaded ? "" : "skeleton"}`}
      title={label}
      src="figures.html"
      onLoad={() => (setLoaded(true), onReady?.())}
    />
  );
}
