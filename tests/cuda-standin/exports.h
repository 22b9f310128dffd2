// Follows each source, and gives the loader a way to call its `kernel`.
template <class Signature> struct StandinKernel;
template <class... Parameter> struct StandinKernel<void(Parameter...)> {
  struct Sizes {
    unsigned of[sizeof...(Parameter) + 1] = {sizeof(Parameter)...};
  };
  template <size_t... I> struct At {
    static void call(void** parameters) { kernel(*(Parameter*)parameters[I]...); }
  };
  typedef At<__integer_pack(sizeof...(Parameter))...> Caller;
};

extern "C" {
__attribute__((externally_visible)) auto standin_call = StandinKernel<decltype(kernel)>::Caller::call;
__attribute__((externally_visible)) StandinKernel<decltype(kernel)>::Sizes standin_sizes = {};
}
