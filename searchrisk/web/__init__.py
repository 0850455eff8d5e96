"""The board in the browser. The server keeps no state: each request carries its position."""
