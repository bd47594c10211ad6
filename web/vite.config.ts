import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";
import { compression } from "vite-plugin-compression2";

export default defineConfig({
  plugins: [react(), compression({ algorithms: ["gzip"], deleteOriginalAssets: true, skipIfLargerOrEqual: false })],
  build: {
    // The content security policy lets nothing in by a `data:` address.
    assetsInlineLimit: 0,
    cssCodeSplit: false,
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
    target: ["chrome123", "firefox128", "safari17.5"],
  },
});
