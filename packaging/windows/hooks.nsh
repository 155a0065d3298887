; Tauri's installer includes this file. It gives the Start menu's shortcut the app's identifier as its AppUserModelID,
; which toasts need, and its uninstaller removes the login item.

!macro NSIS_HOOK_PREUNINSTALL
  ; An upgrade also runs the old uninstaller, and must leave the agents guarded. It runs it in place, while a person's
  ; uninstall runs a copy in the temporary folder.
  ${If} $UpdateMode <> 1
  ${AndIf} $PassiveMode <> 1
  ${AndIf} $EXEDIR != $INSTDIR
    MessageBox MB_YESNO|MB_ICONQUESTION "Also take Handrail out of your agents, and delete its keys?$\n$\nIf not, they stay guarded by the copy in $PROFILE\.handrail." /SD IDNO IDNO handrail_done
    nsExec::ExecToLog '"$INSTDIR\handrail.exe" undo --all --forget-keys'
    Pop $0
    ${If} $0 != "0"
      MessageBox MB_OK|MB_ICONEXCLAMATION "Something was left. To see what, run:$\n$PROFILE\.handrail\bin\handrail.exe undo --all --forget-keys" /SD IDOK
    ${EndIf}
    handrail_done:
  ${EndIf}
!macroend
