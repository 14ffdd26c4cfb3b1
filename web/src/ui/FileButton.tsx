import type { ComponentChildren } from "preact";
import { Icon } from "./Icon";

interface Props {
  children: ComponentChildren;
  onFiles: (files: File[]) => void;
  pick?: "file" | "files" | "folder";
}

export function FileButton({ children, onFiles, pick = "file" }: Props) {
  return (
    <label class="button">
      <Icon name="upload" />
      {children}
      <input
        class="visually-hidden"
        type="file"
        multiple={pick !== "file"}
        ref={(input) => void (input && (input.webkitdirectory = pick === "folder"))}
        onChange={({ currentTarget: input }) => {
          if (input.files?.length) onFiles([...input.files]);
          input.value = ""; // so that the same file can be chosen again
        }}
      />
    </label>
  );
}
