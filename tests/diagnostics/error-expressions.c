struct point { int x, bits : 2; const int fixed; } point, *pointer, make(void);
struct incomplete *hidden;
void nothing(void), one(int); // note:21: declared here // note:21: declared here
void f(int n, double real, const int constant, int *p, long *l) {
    register int fast;
    int row[2];
    n = unknown; // error:9: 'unknown' undeclared (first use in this function)
    1 = n; // error:7: lvalue required as left operand of assignment
    row = p; // error:9: assignment to expression with array type
    constant = 1; // error:14: assignment of read-only parameter 'constant'
    constant++; // error:13: increment of read-only parameter 'constant'
    point.fixed = 1; // error:17: assignment of read-only member 'fixed'
    point = make(); // error:11: assignment of read-only variable 'point'
    (n + 1)++; // error:12: lvalue required as increment operand
    p = &1; // error:9: lvalue required as unary '&' operand
    p = &fast; // error:9: address of register variable 'fast' requested
    p = &point.bits; // error:9: cannot take address of bit-field 'bits'
    n = *n; // error:9: invalid type argument of unary '*' (have 'int')
    n = -p; // error:9: wrong type argument to unary minus
    n = ~real; // error:9: wrong type argument to bit-complement
    n = !point; // error:9: wrong type argument to unary exclamation mark
    n = real % 2; // error:14: invalid operands to binary % (have 'double' and 'int')
    n = p + p; // error:11: invalid operands to binary + (have 'int *' and 'int *')
    n = p - l; // error:11: invalid operands to binary - (have 'int *' and 'long int *')
    n = point == point; // error:15: invalid operands to binary == (have 'struct point' and
    n = point && n; // error:9: used struct type value where scalar is required
    n = p < real; // error:11: invalid operands to binary < (have 'int *' and 'double')
    hidden++; // error:11: invalid use of undefined type 'struct incomplete'
    n = n[1]; // error:10: subscripted value is neither array nor pointer nor vector
    n = row[real]; // error:12: array subscript is not an integer
    n = n.x; // error:10: request for member 'x' in something not a structure or union
    n = pointer.x; // error:16: 'pointer' is a pointer; did you mean to use '->'?
    n = point->x; // error:14: invalid type argument of '->' (have 'struct point')
    n = point.y; // error:14: 'struct point' has no member named 'y'
    n = hidden->x; // error:15: invalid use of undefined type 'struct incomplete'
    n(); // error:5: called object 'n' is not a function or function pointer
    one(); // error:5: too few arguments to function 'one'
    one(1, 2); // error:5: too many arguments to function 'one'
    one(point); // error:9: incompatible type for argument 1 of 'one' // note:9: expected 'int' but argument is of type 'struct point'
    n = nothing(); // error:9: void value not ignored as it ought to be
    n = point; // error:7: incompatible types when assigning to type 'int' from type
    p = real; // error:7: incompatible types when assigning to type 'int *' from type
    n = n ? point : 1; // error:19: type mismatch in conditional expression
    n = (int)point; // error:9: aggregate value used where an integer was expected
    p = (int *)real; // error:9: cannot convert to a pointer type
    real = (double)p; // error:12: pointer value used where a floating-point was expected
    (void)(struct point)n; // error:11: conversion to non-scalar type requested
    (void)(int[2])n; // error:11: cast specifies array type
    n = sizeof *hidden; // error:16: invalid application of 'sizeof' to incomplete type 'struct
    n = sizeof point.bits; // error:16: 'sizeof' applied to a bit-field
    n = _Generic(n, long: 1); // error:18: '_Generic' selector of type 'int' is not compatible with
    n = _Generic(n, int: 1, int: 2); // error:29: '_Generic' specifies two compatible types
    n = _Generic(n, default: 1, default: 2); // error:33: duplicate 'default' case in '_Generic'
    n = _Generic(n, void: 1, int: 2); // error:21: '_Generic' association has incomplete type
}
