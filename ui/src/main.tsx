import "./styles/theme.css";
import "./styles/base.css";
import "./controls/controls.css";
import "./controls/cards.css";
import "./controls/feedback.css";
import "./controls/layers.css";

import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";

import { queryClient } from "./backend/client";
import { App } from "./shell/App";
import { CrashBoundary } from "./shell/CrashBoundary";
import { startTheme } from "./shell/theme";

const root = document.getElementById("root");
if (!root) throw new Error("The page has no root element.");

startTheme();
createRoot(root).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <CrashBoundary>
        <App />
      </CrashBoundary>
    </QueryClientProvider>
  </StrictMode>,
);
