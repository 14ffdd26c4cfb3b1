import { SERVICES } from "../../sources";
import { hasAgreed, hasAgreements, isOffered, servicesOn, withdraw } from "../../store/services";
import { Button } from "../../ui/Button";
import { ConsentButton, Terms } from "./Consent";

function Withdraw({ from, onClick }: { from: string; onClick: () => unknown }) {
  return (
    <Button aria-label={`Withdraw: ${from}`} onClick={onClick}>
      Withdraw
    </Button>
  );
}

/** What the visitor has agreed to, and the way to take it back. That stays if the host turns services off. */
export function Agreements() {
  const isOn = servicesOn.value;
  if (!isOn && !hasAgreements.value) return null;
  const services = Object.values(SERVICES).filter(({ name }) => isOffered(name) || hasAgreed(name));
  return (
    <section class="card stack tight" aria-label="Price services">
      <h2>Price services</h2>
      <p class="muted small">
        {isOn ? "None is asked until you agree." : "This site asks none of them."} Withdrawing deletes any
        key, and keeps the prices that you have.
      </p>
      <ul class="entries live-services">
        {services.map((service) => (
          <li key={service.name}>
            <span>
              <b>{service.name}</b>, for {service.covers}
              <small>
                {hasAgreed(service.name) ? "You agreed to " : "Not in use. See "}
                <Terms service={service} />.
              </small>
            </span>
            {isOffered(service.name) && (service.key || !hasAgreed(service.name)) && (
              <ConsentButton service={service} />
            )}
            {hasAgreed(service.name) && (
              <Withdraw from={service.name} onClick={() => withdraw(service.name)} />
            )}
          </li>
        ))}
        {hasAgreed("holdings") && (
          <li>
            <span>
              <b>Your holdings</b>
              <small>Their symbols are sent to these services. Quantities never are.</small>
            </span>
            <Withdraw from="your holdings" onClick={() => withdraw("holdings")} />
          </li>
        )}
      </ul>
    </section>
  );
}
