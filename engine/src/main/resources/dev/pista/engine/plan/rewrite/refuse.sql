BEGIN
  RAISE data_exception USING MESSAGE = pista_message,
    HINT = 'Correct such rows, or write the conversion with -- pista:retype-using and -- pista:retype-from.'
      ' To accept rounding, use --allow-drop=precision.';
END
