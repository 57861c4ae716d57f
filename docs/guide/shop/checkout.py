from cart import Cart


def checkout(prices):
    # The total includes tax.
    subtotal = Cart(prices).total()
    return round(subtotal * 1.2, 2)
