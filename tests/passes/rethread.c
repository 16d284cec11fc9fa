void found(void), missing(void);
void search(int is_there) {
    int flags[2];
    for (int i = 0; i < 2; i++) flags[i] = i;
    if (is_there) found(), flags[0] = 888;
    if (!flags[0]) missing();
}
// thread2 removes: 888
