import { useState } from "preact/hooks";
import { route } from "../../navigation/route";
import { catalogue } from "../../store/catalogue";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import type { ForecastDay } from "../../widgets/forecast/viewModel";

/** An `<iframe>` of this chart. It names a span and no date, so that it moves on with each publish. */
function embedCode({ forecast: { listing }, ahead }: ForecastDay): string {
  const { model, span, style } = route.value.params;
  const settings = Object.entries({
    symbol: listing.symbol,
    days: String(ahead.horizon),
    model,
    span,
    style,
  });
  const query = new URLSearchParams(settings.filter(([, given]) => given) as string[][]);
  const frame = Object.assign(document.createElement("iframe"), {
    src: new URL(`embed.html#${query}`, location.href).href,
    title: `${listing.symbol} price forecast`,
    width: "100%",
    height: "420",
    loading: "lazy",
  });
  frame.style.border = "0";
  return frame.outerHTML;
}

/** Shown only for what other people's browsers can load: a published symbol, with a published model. */
export function CopyEmbedCode(props: ForecastDay & { isCurrent: boolean }) {
  const [isCopied, setCopied] = useState<boolean>();
  const { listing, model } = props.forecast;
  const { live, models } = catalogue.value;
  if (live || listing.from !== "site" || !models.some(({ name }) => name === model.name)) return null;
  // Plain HTTP has no clipboard.
  const copy = async () => navigator.clipboard.writeText(embedCode(props));
  return (
    <>
      <Button
        icon="code"
        disabled={!props.isCurrent}
        onClick={() =>
          copy().then(
            () => setCopied(true),
            () => setCopied(false),
          )
        }
      >
        Copy embed code
      </Button>
      {isCopied !== undefined && (
        <Dialog title={isCopied ? "Copied" : "Copy this code"} onClose={() => setCopied(undefined)}>
          <p class="muted">
            Paste it into your page. It shows the site's latest forecast of {listing.symbol}, and nothing that
            you have typed.
          </p>
          <pre>{embedCode(props)}</pre>
        </Dialog>
      )}
    </>
  );
}
