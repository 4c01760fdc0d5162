<week><lesson day="Mon">Art</lesson><lesson day="Tue">Latin</lesson></week>
