static int scaled(int n, int by) { return by ? n * by : 77; }
int caller(int n) { return scaled(n, 3) + scaled(n, 5); }

// inline removes: = scaled (
