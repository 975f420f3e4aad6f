"""The page around the tabs: its header, and one visitor's session and thread."""
