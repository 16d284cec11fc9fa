struct node { struct node *next; };
int count(struct node *n) { return n ? 1 + count(n->next) : 0; }
// tailr removes: = count (

int other(int);
int forward(int n) { return other(n + 1); }
// tailc adds: tail call
