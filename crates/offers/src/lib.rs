//! Changes to rules that wait for their owner's yes.
