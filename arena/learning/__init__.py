"""`arena learn`: fit the weights of `patterns` by self-play, and judge them."""
