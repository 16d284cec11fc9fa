// In SSA form each assignment makes a new name. So which
// one is `result` after the if? A PHI says: it depends
// on the edge that control came in on.
//
// Point at each argument of the PHI to see its edge.
// Click a name to see its definition and its uses.

int distance(int a, int b)
{
    int result;
    if (a < b)
        result = b - a;
    else
        result = a - b;
    return result;
}
