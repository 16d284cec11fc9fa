int n, next(void);
struct point { int x, y; };
struct open { int n, rest[]; };
int from_variable = n; // error:21: initializer element is not constant
int from_call = next(); // error:17: initializer element is not constant
int row[2] = 1; // error:14: invalid initializer
struct point scalar = 1; // error:23: incompatible types when initializing type 'struct point'
struct point unknown = {.z = 1}; // error:26: 'struct point' has no member named 'z'
int not_a_record[2] = {.x = 1}; // error:25: field name not in record or union initializer
struct point not_an_array = {[0] = 1}; // error:30: array index in non-array initializer
int outside[2] = {[2] = 1}; // error:19: array index in initializer exceeds array bounds
int variable_index[2] = {[n] = 1}; // error:27: array index in initializer is not an integer constant
int backwards[4] = {[2 ... 1] = 1}; // error:21: empty index range in initializer
int letters[] = "abc"; // error:17: cannot initialize array of 'int' from a string literal with
struct open nested[1] = {{1, {2}}}; // error:30: initialization of flexible array member in a nested context
void f(void) {
    int variable[n] = {1}; // error:23: variable-sized object may not be initialized
    struct open automatic = {1, {2}}; // error:33: non-static initialization of a flexible array member
    int *literal = (int[n]){1}; // error:20: compound literal has variable size
    int *pointer = 1.5; // error:20: incompatible types when initializing type 'int *' using
}
