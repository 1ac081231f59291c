// There is one thread.
#pragma once

#include <bits/gthr-single.h>
