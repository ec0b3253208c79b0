"""What is known across releases, in the form that the page, explain, audit and scan read."""
