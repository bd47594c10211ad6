// Phones show a notification only through a service worker. A click opens its item in the workbench.
self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  const open = async (path) => {
    const [page] = await self.clients.matchAll({ type: "window", includeUncontrolled: true });
    page?.postMessage(path);
    await (page ? page.focus() : self.clients.openWindow(path));
  };
  event.waitUntil(open(event.notification.data));
});
