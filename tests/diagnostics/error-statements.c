struct point { int x; } point;
void *outside = &&label; // error:19: label 'label' referenced outside of any function
int group = ({ 1; }); // error:13: braced-group within expression allowed only inside a
void f(int n) {
    break; // error:5: break statement not within loop or switch
    continue; // error:5: continue statement not within a loop
    case 1:; // error:5: case label not within a switch statement
    default:; // error:5: 'default' label not within a switch statement
    else; // error:5: 'else' without a previous 'if'
    goto nowhere; // error:10: label 'nowhere' used but not defined
    goto *point; // error:11: computed goto must be pointer type
twice: // note:1: previous definition of 'twice'
twice: // error:1: duplicate label 'twice'
    if (point) {} // error:9: used struct type value where scalar is required
    switch (1.5) {} // error:13: switch quantity not an integer
    switch (n) {
    case n: // error:5: case label does not reduce to an integer constant
    case 1: // note:5: previously used here // note:5: previously used here
    case 1: // error:5: duplicate case value
    case 0 ... 2: // error:5: duplicate (or overlapping) case value
    default: // note:5: this is the first default label
    default:; // error:5: multiple default labels in one switch
    }
    goto inside; // error:10: jump into scope of identifier with variably modified type
    { int row[n]; inside:; } // note:11: 'row' declared here
    goto within; // error:10: jump into statement expression
    ({ within:; });
    for (static int i;;) {} // error:21: declaration of static variable 'i' in 'for' loop initial
}
int g(void) { return point; } // error:22: incompatible types when returning type 'struct point' but
