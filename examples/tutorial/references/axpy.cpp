extern "C" void reference(const double* x, const double* y, double a, double* z) {
  for (int i = 0; i < 1024; ++i) z[i] = a * x[i] + y[i];
}
