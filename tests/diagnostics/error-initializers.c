int n, next(void);
struct point { int x, y; };
struct open { int n, rest[]; };
int from_variable = n;
int from_call = next();
int row[2] = 1;
struct point scalar = 1;
struct point unknown = {.z = 1};
int not_a_record[2] = {.x = 1};
struct point not_an_array = {[0] = 1};
int outside[2] = {[2] = 1};
int variable_index[2] = {[n] = 1};
int backwards[4] = {[2 ... 1] = 1};
int letters[] = "abc";
struct open nested[1] = {{1, {2}}};
void f(void) {
    int variable[n] = {1};
    struct open automatic = {1, {2}};
    int *literal = (int[n]){1};
    int *pointer = 1.5;
}
