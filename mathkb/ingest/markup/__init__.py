"""What the readers of HTML, XML and Markdown share."""
