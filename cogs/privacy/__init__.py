"""Private. A person's data: downloading it, and erasing it on request or once a server has left."""
