"""How an Unrolled network trains, and the mixture of real and made-up tasks that it trains on."""
