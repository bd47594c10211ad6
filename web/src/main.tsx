import { CSPProvider } from "@base-ui/react/csp-provider";
import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import "./ui/theme.css";
import "./ui/controls.css";
import "./ui/overlays.css";
import "./ui/layout.css";
import { queries } from "./api/ask";
import { connect } from "./api/socket";
import { Shell } from "./shell/Shell";
import { loadMessages } from "./ui/words";

connect();
await loadMessages();
createRoot(document.getElementById("root") as HTMLElement).render(
  <CSPProvider disableStyleElements>
    <QueryClientProvider client={queries}>
      <Shell />
    </QueryClientProvider>
  </CSPProvider>,
);
