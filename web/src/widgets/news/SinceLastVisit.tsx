import { followed } from "../../store/catalogue";
import { useAsync } from "../../ui/useAsync";

/** The news, whose code only someone who follows a symbol loads. */
export function SinceLastVisit() {
  const isFollowing = followed.value.length > 0;
  const { value: loaded } = useAsync(() => (isFollowing ? import("./News") : undefined), [isFollowing]);
  return loaded ? <loaded.News followed={followed.value} /> : null;
}
