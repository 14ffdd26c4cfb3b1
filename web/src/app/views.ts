import type { ComponentType } from "preact";
import type { IconName } from "../ui/Icon";
import ForecastView from "../features/forecast/ForecastView";

export interface View {
  label: string;
  /** Views with an icon are in the navigation, in this order. */
  icon?: IconName;
  /** It is for modellers, so a phone lists it at the foot of the page. */
  isSpecialist?: boolean;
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
  portfolio: {
    label: "Portfolio",
    icon: "portfolio",
    load: () => import("../features/portfolio/views/PortfolioView"),
  },
  lab: { label: "Lab", icon: "lab", isSpecialist: true, load: () => import("../features/lab/views/LabView") },
  models: {
    label: "Models",
    icon: "models",
    isSpecialist: true,
    load: () => import("../features/models/ModelsView"),
  },
  storage: { label: "Your data", load: () => import("../features/storage/StorageView") },
};
