# find-marker NAME sets $line to the line of gdb.cpp that ends in @NAME.
define find-marker
  list gdb.cpp:1,1
  forward-search @$arg0$
  set $line = $_
end
