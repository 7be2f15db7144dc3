import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react()],
  build: {
    // The CSP refuses fonts as data: URLs.
    assetsInlineLimit: 0,
    // The bundle is read from the binary, so splitting it gains nothing.
    chunkSizeWarningLimit: 1000,
    target: "safari16",
  },
});
