// dlsym(handle, name) asks route_dlsym(handle, name, caller), and returns its substitute if there
// is one. Otherwise it jumps to the true dlsym, which finds the scope of RTLD_NEXT and RTLD_DEFAULT
// by its return address. C cannot promise a jump.

  .text
  .globl dlsym
  .type dlsym, %function
  .p2align 4
dlsym:
  .cfi_startproc
#if defined(__x86_64__)
  endbr64
  mov (%rsp), %rdx
  sub $24, %rsp
  .cfi_adjust_cfa_offset 24
  mov %rdi, (%rsp)
  mov %rsi, 8(%rsp)
  call route_dlsym
  mov (%rsp), %rdi
  mov 8(%rsp), %rsi
  add $24, %rsp
  .cfi_adjust_cfa_offset -24
  test %rax, %rax
  jz 1f
  ret
1:
  jmp *%rdx
#elif defined(__aarch64__)
  stp x29, x30, [sp, #-32]!
  .cfi_adjust_cfa_offset 32
  .cfi_rel_offset x30, 8
  stp x0, x1, [sp, #16]
  mov x2, x30
  bl route_dlsym
  mov x16, x1
  ldp x2, x1, [sp, #16]
  ldp x29, x30, [sp], #32
  .cfi_adjust_cfa_offset -32
  .cfi_restore x30
  cbz x0, 1f
  ret
1:
  mov x0, x2
  br x16
#else
#error "dlsym has no entry for this processor"
#endif
  .cfi_endproc
  .size dlsym, . - dlsym

  .section .note.GNU-stack, "", %progbits
