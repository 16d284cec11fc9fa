// Dividing is slow, so dividing by a constant becomes a
// multiplication and a shift. Red lines are what -O0
// gives, and green lines what -O2 gives.

unsigned last_digit(unsigned n)
{
    return n % 10;
}

int quarter(int n)
{
    return n / 4;
}
