import type { ComponentType } from "preact";
import type { IconName } from "../ui/Icon";
import ForecastView from "../features/forecast/ForecastView";

export interface View {
  label: string;
  /** Views with an icon are in the navigation, in this order. The rest are at the foot of the page. */
  icon?: IconName;
  /** A phone has no room for it in the navigation. */
  isWideOnly?: boolean;
  load: () => Promise<{ default: ComponentType }>;
}

export const VIEWS: Record<string, View> = {
  forecast: { label: "Forecast", icon: "forecast", load: async () => ({ default: ForecastView }) },
  options: { label: "Options", icon: "options", load: () => import("../features/options/OptionsView") },
  record: { label: "Track record", icon: "record", load: () => import("../features/record/RecordView") },
  watchlist: {
    label: "Watchlist",
    icon: "watchlist",
    load: () => import("../features/watchlist/WatchlistView"),
  },
  plans: { label: "Plans", icon: "plans", load: () => import("../features/plans/PlansView") },
  portfolio: {
    label: "Portfolio",
    icon: "portfolio",
    load: () => import("../features/portfolio/views/PortfolioView"),
  },
  lab: { label: "Lab", icon: "lab", isWideOnly: true, load: () => import("../features/lab/views/LabView") },
  models: { label: "Models", load: () => import("../features/models/ModelsView") },
  storage: { label: "Your data", load: () => import("../features/storage/StorageView") },
};
