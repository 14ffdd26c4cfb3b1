import type { ComponentChildren } from "preact";

/** A table's head and body. The first cell of each row names it, and the rest are figures. */
export function TableRows({ head, rows }: { head: string[]; rows: ComponentChildren[][] }) {
  return (
    <>
      <thead>
        <tr>
          {head.map((title, column) => (
            <th key={column} class={column ? "number" : undefined} data-column={title}>
              {title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(([name, ...figures], row) => (
          <tr key={row}>
            <th scope="row">{name}</th>
            {figures.map((figure, at) => (
              <td key={at} class="number" data-column={head[at + 1]}>
                {figure}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </>
  );
}
