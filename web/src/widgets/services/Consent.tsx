import type { Service } from "../../sources/service";
import { agree, hasAgreed, keyFor } from "../../store/services";
import { Field } from "../../ui/Field";
import { Button } from "../../ui/Button";
import { Dialog, DialogButton } from "../../ui/Dialog";
import { useForm } from "../../ui/useForm";
import "./services.css";

interface Props {
  service: Service;
  /** Called once the yes, and any key, are in place. */
  onAgreed?: () => void;
}

export function Terms({ service }: Props) {
  return service.terms.map(({ label, address }, place) => (
    <span key={address}>
      {place > 0 && " and "}
      <a href={address} target="_blank" rel="noreferrer">
        {label}
      </a>
    </span>
  ));
}

/** Says what a service will be told, and takes the visitor's yes and key. */
export function Consent({ service, onAgreed }: Props) {
  const { name, host, covers, caution, key: needsKey } = service;
  const { onSubmit, problem } = useForm((fields) => {
    const key = needsKey && fields.key.trim();
    // Anything else can't be sent in a header.
    if (needsKey && !/^[!-~]+$/.test(key ?? ""))
      throw new Error(`That is no key. Copy just its letters and digits from your ${name} account.`);
    void agree(name, key);
    onAgreed?.();
  });
  return (
    <form class="stack tight consent" aria-label={`Use ${name}`} onSubmit={onSubmit}>
      <p>
        <b>{name}</b> has the daily prices of {covers}
        {needsKey ? ", with a free key of your own" : ", free and with no key"}. If you agree, this browser
        asks {host ? `its host, ${host},` : "it"} for the symbols that you open or follow. It sees those, and
        your IP address.
      </p>
      <p class="muted small">
        <Terms service={service} /> are yours to accept. {caution} You can withdraw under “Your data”.
      </p>
      <div class="row fields">
        {needsKey && (
          <Field label={`Your ${name} key`} name="key" type="password" spellcheck={false} required />
        )}
        <button class="button primary">{keyFor(name) ? "Use this key" : `Agree and use ${name}`}</button>
      </div>
      {problem}
      {needsKey && (
        <p class="muted small">
          <a href={needsKey.page} target="_blank" rel="noreferrer">
            Get a free key
          </a>
          . It stays on this device, and goes only to {name}.
        </p>
      )}
    </form>
  );
}

/** The same, behind a button. */
export function ConsentButton({ service, onAgreed }: Props) {
  const label = hasAgreed(service.name) ? "Change the key" : `Use ${service.name}`;
  const dialog = (onClose: () => void) => (
    <Dialog title={label} onClose={onClose}>
      <Consent service={service} onAgreed={() => (onClose(), onAgreed?.())} />
    </Dialog>
  );
  return <DialogButton dialog={dialog}>{label}</DialogButton>;
}

/** The way to turn to another service: at once if it is agreed to. */
export function SwitchButton({ service, onAgreed }: Props) {
  return hasAgreed(service.name) ? (
    <Button onClick={onAgreed}>Use {service.name}</Button>
  ) : (
    <ConsentButton service={service} onAgreed={onAgreed} />
  );
}
