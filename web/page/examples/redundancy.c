// width * height is computed once though written twice,
// `unused` is never computed, and what does not change
// in the loop moves out of it.

void fill(int *out, int width, int height, int shade)
{
    int unused = width / 7;
    for (int i = 0; i < width * height; i++)
        out[i] = shade * 3 + width * height;
}
