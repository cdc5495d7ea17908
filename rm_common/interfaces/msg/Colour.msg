# The values of every `colour` field. An empty one means none, any or unknown.
string BLUE="blue"
string GREEN="green"
string RED="red"
string YELLOW="yellow"
